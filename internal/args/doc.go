// Package args checks the arrays and options that blas and lapack are given, so that both refuse in the same words.
package args
