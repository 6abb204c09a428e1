package filter

import (
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
)

func TestOnlyOneOfRacingWritersSaves(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.json")
	if err := os.WriteFile(path, []byte("{}"), 0o644); err != nil {
		t.Fatal(err)
	}
	var changes []Change
	for i := range 20 {
		file, err := OpenOptional(path)
		if err != nil {
			t.Fatal(err)
		}
		changes = append(changes, file.Change(strconv.Itoa(i)))
	}
	var saved atomic.Int32
	var writers sync.WaitGroup
	for _, change := range changes {
		writers.Go(func() {
			if Save(change) == nil {
				saved.Add(1)
			}
		})
	}
	writers.Wait()
	if saved.Load() != 1 {
		t.Errorf("%d writers were told that their change was saved", saved.Load())
	}
}
