package store

import "container/list"

// queue holds changes until they are written, within a size. A change stays in
// it while it is being written, so a failed write has nothing to put back.
type queue struct {
	maxBytes int
	bytes    int
	lanes    [worths]list.List // of *change, oldest first
	places   map[*change]*list.Element
	latest   map[changeKey]*change
}

func newQueue(maxBytes int) *queue {
	return &queue{maxBytes: maxBytes, places: map[*change]*list.Element{}, latest: map[changeKey]*change{}}
}

func (q *queue) len() int { return len(q.places) }

// push adds c in place of any change that it makes needless, and returns how
// many changes were shed to make room.
func (q *queue) push(c *change) (shed int) {
	if c.key != (changeKey{}) {
		q.remove(q.latest[c.key])
		q.latest[c.key] = c
	}
	q.places[c] = q.lanes[c.worth].PushBack(c)
	q.bytes += c.bytes
	for ; q.bytes > q.maxBytes; shed++ {
		q.remove(q.leastValuable())
	}
	return shed
}

// leastValuable is the oldest change of the least worth.
func (q *queue) leastValuable() *change {
	for w := worths - 1; w >= 0; w-- {
		if oldest := q.lanes[w].Front(); oldest != nil {
			return oldest.Value.(*change)
		}
	}
	return nil
}

// remove reports whether c was still in the queue.
func (q *queue) remove(c *change) bool {
	place, ok := q.places[c]
	if !ok {
		return false
	}
	q.lanes[c.worth].Remove(place)
	q.bytes -= c.bytes
	delete(q.places, c)
	delete(q.latest, c.key)
	return true
}

// next returns the most urgent changes: at least one, unless the queue is
// empty, and otherwise no more than fit in so many rows.
func (q *queue) next(rows int) []*change {
	var batch []*change
	for w := range q.lanes {
		for place := q.lanes[w].Front(); place != nil; place = place.Next() {
			c := place.Value.(*change)
			if rows -= len(c.rows); rows < 0 && len(batch) > 0 {
				return batch
			}
			batch = append(batch, c)
		}
	}
	return batch
}
