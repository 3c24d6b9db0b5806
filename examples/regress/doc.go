// Regress fits one column of a CSV file to its other columns of numbers, by least squares.
//
//	go run ./examples/regress [-y price] [-x area,age] [-degree 2] houses.csv
//
// It prints each coefficient with its standard error. The arithmetic, in fit.go,
// is package lapack's on device arrays.
//
// The file may be in UTF-8, UTF-16 or Windows-1252, with commas, semicolons, tabs
// or bars between cells, and with decimal points or commas. Titles, notes, empty
// rows, rows of totals, columns of text and rows with a missing value are
// left out. The output says how the file was read.
package main
