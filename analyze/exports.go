package analyze

import (
	"errors"

	"codex-assay/loaders/input"
)

func (l *loading) readExports(files []*input.File) error {
	if len(files) > 0 {
		return errors.New("exports cannot be read yet")
	}
	return nil
}
