// Package parallel shares a loop among all cores.
package parallel
