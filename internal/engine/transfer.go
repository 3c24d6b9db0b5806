package engine

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/clnum/clnum/internal/cl"
	"github.com/clnum/clnum/kernels"
)

// Flat describes all of a slice as the host's side of a transfer.
func Flat[T kernels.Element](data []T) cl.Rows { return Matrix(data, 1, len(data), len(data)) }

// Matrix describes rows of cols elements, stride apart, as the host's side of
// a transfer. The elements between the rows are neither read nor written.
func Matrix[T kernels.Element](data []T, rows, cols, stride int) cl.Rows {
	size := kernels.TypeOf[T]().Size()
	if rows == 1 || cols == stride {
		rows, cols, stride = 1, rows*cols, rows*cols
	}
	if rows > 0 && cols > 0 {
		data = data[:(rows-1)*stride+cols]
	}
	return cl.Rows{Data: Bytes(data), Count: rows, Length: cols * size, Pitch: stride * size}
}

// Upload returns a new array that holds the host's elements.
func (s *Stream) Upload(t kernels.Type, src cl.Rows, shape ...int) (View, error) {
	layout, _, err := rowMajor(shape)
	if err != nil {
		return View{}, err
	}
	if err := checkLength(&layout, t, src); err != nil {
		return View{}, err
	}
	v, err := s.Alloc(t, shape...)
	if err != nil {
		return View{}, err
	}
	if err := s.move(cl.Up, &v, src); err != nil {
		v.Buf.Close()
		return View{}, err
	}
	return v, nil
}

// Write copies the host's elements to dst in row-major order. The caller may
// change them as soon as it returns.
func (s *Stream) Write(dst View, src cl.Rows) error {
	if err := s.checkTransfer(&dst, src); err != nil {
		return err
	}
	if dst.Contiguous() && !dst.Conj {
		return s.move(cl.Up, &dst, src)
	}
	if err := CheckOutput("array", &dst); err != nil {
		return err
	}
	temp, err := s.Upload(dst.Buf.Type, src, dst.Shape[:dst.Rank]...)
	if err != nil {
		return err
	}
	defer temp.Buf.Close()
	return s.Copy(dst, temp)
}

// Read waits for src and copies its elements to the host in row-major order.
// A device error may leave dst partly written.
func (s *Stream) Read(dst cl.Rows, src View) error {
	if err := s.checkTransfer(&src, dst); err != nil {
		return err
	}
	if !src.Contiguous() || src.Conj {
		temp, err := s.Clone(src)
		if err != nil {
			return err
		}
		defer temp.Buf.Close()
		src = temp
	}
	return s.move(cl.Down, &src, dst)
}

func (s *Stream) checkTransfer(v *View, host cl.Rows) error {
	if err := s.Check(Operand{"array", v}); err != nil {
		return err
	}
	return checkLength(v, v.Buf.Type, host)
}

func checkLength(v *View, t kernels.Type, host cl.Rows) error {
	if n := host.Bytes() / t.Size(); n != v.Len() {
		return fmt.Errorf("%w: the slice has %d elements, and shape %v has %d", ErrShape, n, v.Dims(), v.Len())
	}
	return nil
}

// move transfers a contiguous view.
func (s *Stream) move(dir cl.Direction, v *View, host cl.Rows) error {
	if host.Bytes() == 0 {
		return nil
	}
	d := s.dev
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	t := transfer{s, dir, v.Buf, v.Offset * v.Buf.Type.Size(), host}
	var err error
	switch {
	case d.IsHost():
		err = t.onHost()
	case d.Unified:
		err = t.direct()
	default:
		err = t.staged()
	}
	if err == nil {
		d.countTransfer(dir, host.Bytes())
	}
	return classify(err)
}

func (c *Counters) countTransfer(dir cl.Direction, bytes int) {
	if dir == cl.Up {
		c.BytesUp.Add(int64(bytes))
	} else {
		c.BytesDown.Add(int64(bytes))
	}
}

// transfer is a copy between the host's rows and consecutive bytes of a buffer.
type transfer struct {
	stream *Stream
	dir    cl.Direction
	buffer *Buffer
	offset int
	host   cl.Rows
}

// exchange copies between flat and the host's rows, from the given byte of the transfer.
func (t *transfer) exchange(flat []byte, start int) {
	for row, column := start/t.host.Length, start%t.host.Length; len(flat) > 0; row, column = row+1, 0 {
		run := t.host.Data[row*t.host.Pitch:][column:t.host.Length]
		if t.dir == cl.Up {
			flat = flat[copy(flat, run):]
		} else {
			flat = flat[copy(run, flat):]
		}
	}
}

func (t *transfer) onHost() error {
	data, err := t.buffer.hostBytes()
	if err == nil {
		t.exchange(data[t.offset:][:t.host.Bytes()], 0)
	}
	return err
}

var transferNames = map[cl.Direction]string{cl.Up: "upload", cl.Down: "download"}

// queue starts a copy between rows and the buffer, from the given byte of the transfer.
func (t *transfer) queue(rows cl.Rows, start int) (pending, error) {
	use := In(t.buffer)
	use.write = t.dir == cl.Up
	return t.stream.enqueueAndFlush([]Arg{use}, func(q cl.Queue) (cl.Event, error) {
		e, err := q.Transfer(t.dir, t.buffer.block.mem, t.offset+start, rows)
		if err == nil {
			e.Share(t.stream.timed(transferNames[t.dir], rows.Bytes()))
		}
		return e, err
	})
}

// enqueueAndFlush starts a command that the host will wait for. It may return both the command and an error.
func (s *Stream) enqueueAndFlush(args []Arg, command func(cl.Queue) (cl.Event, error)) (done pending, err error) {
	err = s.enqueue(args, func(q cl.Queue) (err error) {
		done.at = s.queue.now()
		done.at.number++
		done.event, err = command(q)
		return err
	})
	if err == nil {
		err = s.queue.handle.Flush()
	}
	return done, err
}

// pending is a transfer that the driver may still be making.
type pending struct {
	event cl.Event
	at    point
}

func (c *core) wait(p *pending) error {
	if p.event == 0 {
		return nil
	}
	err := p.event.Wait()
	if err == nil {
		c.reached(p.at)
	} else {
		// The wait may have failed and not the copy, which must not outlive its memory.
		_ = p.at.queue.handle.Finish()
	}
	p.event.Release()
	*p = pending{}
	return err
}

// direct lets the driver copy from or to Go's memory, and waits until it has.
func (t *transfer) direct() error {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(&t.host.Data[0])
	done, err := t.queue(t.host, 0)
	return errors.Join(err, t.stream.dev.wait(&done))
}
