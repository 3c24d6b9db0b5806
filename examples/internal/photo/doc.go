// Package photo reads the photos that the examples take.
package photo
