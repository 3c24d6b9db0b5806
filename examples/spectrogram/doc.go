// Spectrogram draws how the frequencies of a WAV file change over time.
//
//	go run ./examples/spectrogram [-window 1024] [-o picture.png] sound.wav
//
// It cuts each channel into half-overlapping frames, and transforms them a
// batch at a time with one [github.com/clnum/clnum/fft.ShortTime]. Each
// pixel shows the loudest level among the channels, frames and frequencies that
// it covers, so a click or a thin tone shows in a recording of any length.
//
// It reads PCM of 8 to 32 bits, floating point, A-law and µ-law, with any number
// of channels. Memory does not grow with the length of the file.
package main
