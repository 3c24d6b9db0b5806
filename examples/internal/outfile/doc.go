// Package outfile names and writes the PNG that an example makes from a user's file.
package outfile
