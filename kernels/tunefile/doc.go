// Package tunefile reads the file in which clnum tune keeps its results, and
// checks its rows. docs/tuning.md describes the format.
//
// The package serves clnum's other packages. Programs have no need to import
// it, and its API may change in any release. The format does not.
package tunefile
