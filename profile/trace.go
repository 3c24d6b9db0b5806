package profile

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"
)

// event is one of Chrome's trace event format. A process stands for a device, and a thread for a stream.
type event struct {
	Phase    string    `json:"ph"`
	Name     string    `json:"name"`
	Process  int       `json:"pid"`
	Thread   int       `json:"tid"`
	Start    float64   `json:"ts"` // Microseconds.
	Duration float64   `json:"dur"`
	Args     eventArgs `json:"args,omitzero"`
}

type eventArgs struct {
	Name    string  `json:"name,omitzero"`
	Bytes   int64   `json:"bytes,omitzero"`
	Flops   float64 `json:"flops,omitzero"`
	HostUS  float64 `json:"hostMicroseconds,omitzero"`
	Latency float64 `json:"queuedMicroseconds,omitzero"`
}

func microseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

// WriteTrace writes r as JSON for https://ui.perfetto.dev. Each device has a lane for each stream, where a call spans its commands.
func (r Report) WriteTrace(w io.Writer) error {
	type lane struct{ process, thread int }
	events, devices := []event{}, r.devices()
	for i, d := range devices {
		events = append(events, event{Phase: "M", Name: "process_name", Process: i + 1, Args: eventArgs{Name: label(d)}})
	}
	free := map[lane]time.Duration{} // The end of each lane's last command.
	for _, c := range r {
		if len(c.Commands) == 0 {
			continue
		}
		// Perfetto takes threads to be numbered across all processes.
		const mostStreams = 1 << 16
		process := slices.Index(devices, c.Device) + 1
		l := lane{process, process*mostStreams + c.Stream}
		if _, known := free[l]; !known {
			events = append(events, event{Phase: "M", Name: "thread_name", Process: l.process, Thread: l.thread, Args: eventArgs{Name: streamName(c.Stream)}})
		}
		slice := func(name string, start, end time.Duration) event {
			return event{Phase: "X", Name: name, Process: l.process, Thread: l.thread, Start: microseconds(start), Duration: microseconds(end - start)}
		}
		// A viewer drops slices that overlap without nesting, and a driver's times can overlap by a tick.
		parts := make([]event, len(c.Commands))
		first := max(c.Commands[0].Start, free[l])
		for i, command := range c.Commands {
			start := max(command.Start, free[l])
			free[l] = max(command.End, start)
			parts[i] = slice(command.Name, start, free[l])
		}
		whole := slice(c.Name, first, free[l])
		whole.Args = eventArgs{Bytes: c.Bytes, Flops: c.Flops, HostUS: microseconds(c.Host), Latency: microseconds(max(first-c.Issued, 0))}
		if events = append(events, whole); len(parts) > 1 || parts[0].Name != c.Name {
			events = append(events, parts...)
		}
	}
	if err := json.NewEncoder(w).Encode(map[string][]event{"traceEvents": events}); err != nil {
		return fmt.Errorf("profile.WriteTrace: %w", err)
	}
	return nil
}

func streamName(number int) string {
	switch number {
	case 0:
		return "default stream"
	case 1:
		return "set-up"
	}
	return fmt.Sprint("stream ", number)
}
