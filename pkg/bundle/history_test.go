package bundle

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/adk/adk/internal/buckettest"
)

var errKilled = errors.New("killed")

func TestAPushStoppedAtEveryStep(t *testing.T) {
	onBothStores(t, func(t *testing.T, f fixture) {
		outcomes := map[string]bool{}
		for step := int64(0); ; step++ {
			name := fmt.Sprint("a", step)
			ids := f.push(name, 2)
			f.label(name, ids[0])
			doc := numbered(t, name, 2)
			id := Digest(doc)[:idLength]

			var done atomic.Int64
			_, killed := f.watched(func(string) error {
				if done.Add(1) > step {
					return errKilled
				}
				return nil
			}).Push(t.Context(), doc, PushOptions{Labels: []string{"prod"}})

			_, served, err := f.Get(t.Context(), name+":prod")
			must(t, err)
			_, newest, err := f.Get(t.Context(), name+"@"+id)
			if err != nil {
				wantKind(t, err, ErrNotFound)
			}
			outcomes[fmt.Sprint(newest.ID == id, served.ID == id)] = true
			log := slices.Compact([]string{ids[0], served.ID})
			f.wantLog(name, log...)

			f.label(name, ids[1])
			_, err = f.Push(t.Context(), doc, PushOptions{Labels: []string{"prod"}})
			must(t, err)
			f.wantLog(name, append(log, ids[1], id)...)
			if killed == nil {
				break
			}
			wantKind(t, killed, errKilled)
		}
		if len(outcomes) != 3 || outcomes["false true"] {
			t.Errorf("(stored, labelled) was %v", outcomes)
		}
	})
}

// interrupted has rival act once, ahead of one operation of the store that it returns.
func (f fixture) interrupted(step int, rival func()) (store *Store, acted *bool) {
	acted = new(bool)
	return f.watched(func(string) error {
		if step--; step == -1 {
			*acted = true
			rival()
		}
		return nil
	}), acted
}

func TestARivalMovesTheLabelAwayAndBackAtEveryStep(t *testing.T) {
	onBothStores(t, func(t *testing.T, f fixture) {
		for step := 0; ; step++ {
			name := fmt.Sprint("a", step)
			ids := f.push(name, 3)
			f.label(name, ids[0])
			var found string
			store, acted := f.interrupted(step, func() {
				move, err := f.Label(t.Context(), name, "prod", ids[1], "")
				must(t, err)
				found = move.Previous
				// The rival dies before it logs the move back.
				var moved bool
				_, err = f.watched(func(operation string) error {
					if moved {
						return errKilled
					}
					moved = operation == "put "+labelKey(name, "prod")
					return nil
				}).Rollback(t.Context(), name, "prod", "")
				wantKind(t, err, errKilled)
			})
			_, err := store.Label(t.Context(), name, "prod", ids[2], ids[0])
			must(t, err)
			switch {
			case !*acted:
				return
			case found == ids[0]:
				f.wantLog(name, ids[0], ids[1], ids[0], ids[2])
			default:
				f.wantLog(name, ids[0], ids[2], ids[1], ids[2])
			}
		}
	})
}

func TestOfTwoConditionalMovesOneWinsAtEveryStep(t *testing.T) {
	onBothStores(t, func(t *testing.T, f fixture) {
		for step := 0; ; step++ {
			name := fmt.Sprint("a", step)
			ids := f.push(name, 2)
			f.label(name, ids[0])
			var theirs error
			store, acted := f.interrupted(step, func() { _, theirs = f.Label(t.Context(), name, "prod", ids[1], ids[0]) })
			_, ours := store.Label(t.Context(), name, "prod", ids[1], ids[0])
			if !*acted {
				return
			}
			if (ours == nil) == (theirs == nil) {
				t.Fatalf("at step %d the two got %v and %v", step, ours, theirs)
			}
			wantKind(t, errors.Join(ours, theirs), ErrConflict)
			f.wantLog(name, ids[0], ids[1])
		}
	})
}

func TestARollbackDoesNotUndoOneThatOvertookIt(t *testing.T) {
	onBothStores(t, func(t *testing.T, f fixture) {
		ids := f.push("a", 2)
		f.label("a", ids[0])
		f.label("a", ids[1])
		_, err := f.watched(func(operation string) error {
			if operation != "put a/labels/prod" {
				return nil
			}
			_, err := f.Rollback(t.Context(), "a", "prod", "")
			return err
		}).Rollback(t.Context(), "a", "prod", "")
		wantKind(t, err, ErrConflict)
		f.wantLog("a", ids[0], ids[1], ids[0])
	})
}

func TestMovesByAProgramThatKeepsNoHistory(t *testing.T) {
	onBothStores(t, func(t *testing.T, f fixture) {
		ids := f.push("a", 3)
		f.plant("a/labels/prod", ids[0])
		f.wantLog("a", ids[0])
		f.label("a", ids[1])
		f.plant("a/labels/prod", ids[2]+"\r\n")
		f.wantLog("a", ids[0], ids[1], ids[2])

		_, err := f.Label(t.Context(), "a", "prod", ids[0], ids[1])
		wantKind(t, err, ErrConflict)
		_, err = f.Rollback(t.Context(), "a", "prod", "")
		must(t, err)
		f.wantLog("a", ids[0], ids[1], ids[2], ids[1])
	})
}

var manyVersions = flag.Int("versions", 300, "how many versions a large bundle has; the emulator takes long over CI's 10,000")

func TestResolvingALabelCostsTheSameWithManyVersions(t *testing.T) {
	start := buckettest.Start
	if *manyVersions > 1000 {
		start = buckettest.StartOnDisk
	}
	onDirectoryAnd(t, start, func(t *testing.T, f fixture) {
		ids := f.push("a", 10)
		f.label("a", ids[3])
		cost := func() (operations []string) {
			_, version, err := f.watched(func(operation string) error {
				operations = append(operations, operation)
				return nil
			}).Get(t.Context(), "a:prod")
			if err != nil || version.ID != ids[3] {
				t.Fatalf("got %v, %v", version, err)
			}
			return operations
		}
		few := cost()
		for n := range *manyVersions - len(ids) {
			id := fmt.Sprintf("%012x", n)
			f.plant(metaKey("a", id), string(encode(Version{"a", id, id + strings.Repeat("0", 52), "2026-03-01T09:05:07.040Z", ""}, "")))
		}
		want := []string{"get a/labels/prod", "get " + metaKey("a", ids[3]), "get " + specKey("a", ids[3])}
		if many := cost(); !slices.Equal(few, want) || !slices.Equal(many, want) {
			t.Errorf("with 10 versions: %v\nwith %d: %v", few, *manyVersions, many)
		}
		_, err := f.Resolve(t.Context(), fmt.Sprintf("a@%012x", *manyVersions-len(ids)-1))
		must(t, err)
	})
}
