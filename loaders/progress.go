package loaders

import "io"

// counter counts the bytes read of one file, as they are on disk.
type counter struct {
	io.Reader
	reading *reading
	bytes   int64
}

func (c *counter) Read(into []byte) (int, error) {
	n, err := c.Reader.Read(into)
	if c.bytes += int64(n); c.reading.Progress != nil {
		c.reading.Progress(c.reading.done.Add(int64(n)), c.reading.total.Load())
	}
	return n, err
}
