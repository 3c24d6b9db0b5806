package bench

// Result is the outcome of one case. Its JSON form is a line of the command's output.
type Result struct {
	Case    string `json:"case"`
	Device  string `json:"device"`
	Variant string `json:"variant"`
	Accuracy
	*Timing // Nil unless the case was timed.

	Failure string `json:"failure,omitempty"` // Why clnum's result is wrong or missing.
	Skipped string `json:"skipped,omitempty"` // Why the device cannot take the case.
}

// Timing is how long a case takes. Ratios between its times are fair, since one method measures all.
type Timing struct {
	Seconds              float64 `json:"seconds"`              // A warm call on data that is in place.
	SecondsWithTransfers float64 `json:"secondsWithTransfers"` // The same from Go slices to a Go slice.
	SecondsFirstCall     float64 `json:"secondsFirstCall"`     // Planning and building included, transfers not.
	Rate                 float64 `json:"rate"`
	Unit                 string  `json:"unit"`
	*Enqueue                     // Nil for a call on Go slices.

	Peers      map[string]float64 `json:"peers"`               // Seconds, like Seconds.
	PeerErrors map[string]Number  `json:"peerErrors"`          // Like [Accuracy.Error].
	PeerNotes  map[string]string  `json:"peerNotes,omitempty"` // Why a time is missing, or how to read it.
}

// Enqueue is what a warm call costs the host before it returns, without the wait for the device.
type Enqueue struct {
	SecondsEnqueue float64 `json:"secondsEnqueue"`
	Allocations    float64 `json:"allocations"` // On Go's heap.
}

// timed reports whether r has a time for a right answer.
func (r Result) timed() bool { return r.Timing != nil && r.Failure == "" }
