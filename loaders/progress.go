package loaders

import (
	"errors"
	"io"
)

var errShrank = errors.New("it became shorter during the run")

// counter counts the bytes read of one file, as they are on disk.
type counter struct {
	io.Reader
	reading *reading
	bytes   int64
	// expected is the size that the file had when the run began.
	expected int64
}

func (c *counter) Read(into []byte) (int, error) {
	n, err := c.Reader.Read(into)
	if c.bytes += int64(n); c.reading.Progress != nil {
		c.reading.Progress(c.reading.done.Add(int64(n)), c.reading.total.Load())
	}
	if errors.Is(err, io.EOF) && c.bytes < c.expected {
		err = errShrank
	}
	return n, err
}
