// Package dice turns one seed into many independent random streams, so that
// drawing more from one never changes what another gives.
package dice

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"math/rand/v2"
)

// Dice is one stream of random numbers.
type Dice struct{ *rand.Rand }

// For returns the stream of a purpose, further told apart by keys such as a
// turn or a seat. Hashing keeps seed 1's turn 2 unrelated to seed 2's turn 1.
func For(seed uint64, purpose string, keys ...int) Dice {
	label := binary.LittleEndian.AppendUint64(nil, seed)
	label = append(label, purpose...)
	for _, key := range keys {
		label = binary.LittleEndian.AppendUint64(label, uint64(key))
	}
	sum := sha256.Sum256(label)
	return Dice{rand.New(rand.NewPCG(binary.LittleEndian.Uint64(sum[:8]), binary.LittleEndian.Uint64(sum[8:])))}
}

// Chance is true with probability p.
func (d Dice) Chance(p float64) bool { return d.Float64() < p }

// Roll is a whole number from low to high, both included.
func (d Dice) Roll(low, high int) int { return low + d.IntN(high-low+1) }

// Between is uniform from low to high.
func (d Dice) Between(low, high float64) float64 { return low + d.Float64()*(high-low) }

// Factor lies between low and high, with halving as likely as doubling.
func (d Dice) Factor(low, high float64) float64 { return low * math.Pow(high/low, d.Float64()) }

// Weighted is an index into weights, in proportion to them, or -1 when none is
// positive. It always takes exactly one draw.
func (d Dice) Weighted(weights []float64) int {
	total := 0.0
	for _, weight := range weights {
		total += weight
	}
	left, chosen := d.Float64()*total, -1
	for i, weight := range weights {
		if weight <= 0 {
			continue
		}
		chosen = i
		if left -= weight; left < 0 {
			break
		}
	}
	return chosen
}

// Pick is one of items, which must not be empty.
func Pick[T any](d Dice, items []T) T { return items[d.IntN(len(items))] }

// Sample is n different items in random order, or all of them if there are fewer.
func Sample[T any](d Dice, items []T, n int) []T {
	sample := make([]T, min(n, len(items)))
	for i, position := range d.Perm(len(items))[:len(sample)] {
		sample[i] = items[position]
	}
	return sample
}
