package objects

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// directory is a Store that the first write creates. It goes through os.Root, so
// not even a symbolic link leads out of it.
type directory struct {
	path  string
	umask fs.FileMode
}

const (
	// lockFile makes comparing and renaming one step. The system frees it when its holder dies.
	lockFile = ".lock"
	// draftPrefix cannot start a key, and other readers of the layout skip ".tmp-".
	draftPrefix = ".tmp-"
)

func (d directory) Get(ctx context.Context, key string) ([]byte, Revision, error) {
	data, info, err := d.read(ctx, key)
	return data, info.Revision, err
}

func (d directory) Stat(ctx context.Context, key string) (Info, error) {
	_, info, err := d.read(ctx, key)
	return info, err
}

func (d directory) read(ctx context.Context, key string) ([]byte, Info, error) {
	if err := errors.Join(ctx.Err(), checkKey(key)); err != nil {
		return nil, Info{}, err
	}
	root, err := os.OpenRoot(d.path)
	if err != nil {
		return nil, Info{}, err
	}
	defer root.Close()
	return readFile(root, key)
}

// readFile derives a revision from the bytes and the time, which Put never repeats.
func readFile(root *os.Root, key string) ([]byte, Info, error) {
	file, err := root.Open(key)
	if err != nil {
		return nil, Info{}, err
	}
	defer file.Close()
	stat, err := file.Stat()
	if err != nil {
		return nil, Info{}, err
	}
	data, err := readAll(file)
	if err != nil {
		return nil, Info{}, err
	}
	revision := fmt.Sprintf("%d-%x", stat.ModTime().UnixNano(), sha256.Sum256(data))
	return data, Info{Revision(revision), stat.ModTime()}, nil
}

func (d directory) Put(ctx context.Context, key string, data []byte, old Revision) (Info, error) {
	if err := errors.Join(ctx.Err(), checkWrite(key, data)); err != nil {
		return Info{}, err
	}
	if err := os.MkdirAll(d.path, 0o777&^d.umask); err != nil {
		return Info{}, err
	}
	root, err := os.OpenRoot(d.path)
	if err != nil {
		return Info{}, err
	}
	defer root.Close()
	draft := path.Join(path.Dir(key), draftPrefix+rand.Text())
	defer func() { _ = root.Remove(draft) }() // gone already, if all went well
	if err := d.writeDraft(root, draft, data); err != nil {
		return Info{}, err
	}
	info, err := d.publish(root, draft, key, old)
	if err == nil {
		syncFolder(root, path.Dir(key))
	}
	return info, err
}

func (d directory) writeDraft(root *os.Root, draft string, data []byte) error {
	if err := root.MkdirAll(path.Dir(draft), 0o777&^d.umask); err != nil {
		return err
	}
	file, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666&^d.umask)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}

func (d directory) publish(root *os.Root, draft, key string, old Revision) (Info, error) {
	unlock, err := lockedfile.MutexAt(filepath.Join(d.path, lockFile)).Lock()
	if err != nil {
		return Info{}, err
	}
	defer unlock()
	_, current, err := readFile(root, key)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Info{}, err
	}
	if current.Revision != old {
		return Info{}, ErrChanged
	}
	// The kernel stamps files from a clock that ticks too slowly to tell two writes apart.
	written := slices.MaxFunc([]time.Time{time.Now(), current.Written.Add(time.Microsecond)}, time.Time.Compare)
	if err := root.Chtimes(draft, written, written); err != nil {
		return Info{}, err
	}
	_, info, err := readFile(root, draft)
	if err != nil {
		return Info{}, err
	}
	return info, root.Rename(draft, key)
}

// syncFolder keeps writes in order across a power cut, on the systems that can.
func syncFolder(root *os.Root, name string) {
	if folder, err := root.Open(name); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

func (d directory) List(ctx context.Context, prefix string) ([]string, error) {
	if err := errors.Join(ctx.Err(), checkPrefix(prefix)); err != nil {
		return nil, err
	}
	folder, start := path.Split(prefix)
	entries, err := d.entries(path.Clean(folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var keys []string
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() {
			name += "/"
		}
		if strings.HasPrefix(name, start) && name[0] != '.' {
			keys = append(keys, folder+name)
		}
	}
	slices.Sort(keys)
	return keys, nil
}

func (d directory) entries(name string) ([]fs.DirEntry, error) {
	folder, err := os.OpenInRoot(d.path, name)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.ReadDir(-1)
}

func (directory) Close() error { return nil }
