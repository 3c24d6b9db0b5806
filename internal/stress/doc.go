// Package stress holds only tests: of every package together, under load and with a driver that fails.
package stress
