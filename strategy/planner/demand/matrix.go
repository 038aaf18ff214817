package demand

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
)

func difference(a, b []float64) []float64 { return floats.SubTo(make([]float64, len(a)), a, b) }

// matrix is symmetric and positive definite, and held in its upper triangle.
// It calls LAPACK itself because mat.Cholesky also estimates a condition
// number, which at these sizes takes longer than all the rest.
type matrix blas64.Symmetric

func newMatrix(n int) matrix {
	return matrix{Uplo: blas.Upper, N: n, Stride: max(n, 1), Data: make([]float64, n*n)}
}

func (m matrix) at(row, column int) *float64 { return &m.Data[row*m.Stride+column] }

func (m matrix) plus(other matrix) matrix {
	m.Data = floats.AddTo(make([]float64, len(m.Data)), m.Data, other.Data)
	return m
}

func (m matrix) times(x []float64) []float64 {
	y := make([]float64, m.N)
	blas64.Symv(1, blas64.Symmetric(m), vector(x), 0, vector(y))
	return y
}

// cholesky falls back on the diagonal if rounding has spoilt the matrix.
func (m matrix) cholesky() blas64.Triangular {
	copied := blas64.Symmetric(m)
	copied.Data = slices.Clone(m.Data)
	root, ok := lapack64.Potrf(copied)
	if !ok {
		clear(root.Data)
		for k := range m.N {
			root.Data[k*root.Stride+k] = math.Sqrt(max(*m.at(k, k), 1e-9))
		}
	}
	return root
}

func (m matrix) inverse() matrix {
	inverse, _ := lapack64.Potri(m.cholesky()) // the factor has no zero on its diagonal
	return matrix(inverse)
}

func (m matrix) solve(b []float64) []float64 {
	root, x := m.cholesky(), slices.Clone(b)
	blas64.Trsv(blas.Trans, root, vector(x))
	blas64.Trsv(blas.NoTrans, root, vector(x))
	return x
}

func (m matrix) logDeterminant() float64 {
	root, total := m.cholesky(), 0.0
	for k := range m.N {
		total += 2 * math.Log(root.Data[k*root.Stride+k])
	}
	return total
}

// correlate turns standard normal noise into noise with m as its covariance.
func (m matrix) correlate(noise []float64) []float64 {
	x := slices.Clone(noise)
	blas64.Trmv(blas.Trans, m.cholesky(), vector(x))
	return x
}

func vector(x []float64) blas64.Vector { return blas64.Vector{N: len(x), Inc: 1, Data: x} }
