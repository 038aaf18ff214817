package store

import (
	"container/list"
)

// queue holds changes until they are written, within a size. A change stays in
// it while it is being written, so a failed write has nothing to put back.
type queue struct {
	maxBytes int
	bytes    int
	lanes    [priorities]list.List // of *change, oldest first
	byKey    map[string]*list.Element
}

func newQueue(maxBytes int) *queue {
	return &queue{maxBytes: maxBytes, byKey: map[string]*list.Element{}}
}

func (q *queue) len() int { return len(q.byKey) }

// push adds c in place of any change that it makes needless, and returns how
// many changes were shed to make room.
func (q *queue) push(c *change) (shed int) {
	if earlier := q.byKey[string(c.Key)]; earlier != nil {
		q.remove(earlier.Value.(*change))
	}
	q.byKey[string(c.Key)] = q.lanes[c.Priority].PushBack(c)
	q.bytes += c.Bytes
	for ; q.bytes > q.maxBytes; shed++ {
		q.remove(q.leastValuable())
	}
	return shed
}

// leastValuable is the oldest change of the last priority.
func (q *queue) leastValuable() *change {
	for w := priorities - 1; w >= 0; w-- {
		if oldest := q.lanes[w].Front(); oldest != nil {
			return oldest.Value.(*change)
		}
	}
	return nil
}

// remove reports whether c was still in the queue.
func (q *queue) remove(c *change) bool {
	place := q.byKey[string(c.Key)]
	if place == nil || place.Value != c {
		return false
	}
	q.lanes[c.Priority].Remove(place)
	q.bytes -= c.Bytes
	delete(q.byKey, string(c.Key))
	return true
}

// next returns the most urgent changes: at least one, unless the queue is
// empty, and otherwise no more than fit in so many rows.
func (q *queue) next(rows int) []*change {
	var batch []*change
	for w := range q.lanes {
		for place := q.lanes[w].Front(); place != nil; place = place.Next() {
			c := place.Value.(*change)
			if rows -= len(c.Rows); rows < 0 && len(batch) > 0 {
				return batch
			}
			batch = append(batch, c)
		}
	}
	return batch
}
