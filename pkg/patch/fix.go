package patch

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/jsondoc"
)

// A fix can change what the right fix is for another fault, so each is followed
// by a fresh check. That is quadratic: once carefulBytes of text have been checked,
// each of at most maxBatches rounds takes all the independent fixes of one rule.
const (
	carefulBytes = 2 << 20
	maxBatches   = 200
)

// Repair is the outcome of Fix.
type Repair struct {
	Spec *jsondoc.Document
	// Fixed holds the diagnostics whose fixes were applied, in order.
	// Each one's place is that in the spec as it then was.
	Fixed []check.Diagnostic
	// Report is the check of Spec.
	Report *check.Report
}

// Fix applies check's fixes until none is left. It takes those marked for review
// only if all is set. It fails only on passing a limit.
func Fix(doc *jsondoc.Document, all bool) (Repair, error) {
	return fix(doc, all, inspect)
}

func inspect(doc *jsondoc.Document) *check.Report {
	return check.Document(doc)
}

type digest = [sha256.Size]byte

type fixer struct {
	Repair
	all bool
	// texts holds each text that the spec has had, and refused the patches that
	// do not apply or that lead back to one. Together they break every cycle.
	texts, refused map[digest]bool
}

func fix(doc *jsondoc.Document, all bool, inspect func(*jsondoc.Document) *check.Report) (Repair, error) {
	f := fixer{Repair: Repair{Spec: doc}, all: all, texts: map[digest]bool{}, refused: map[digest]bool{}}
	f.texts[sha256.Sum256([]byte(doc.Text))] = true
	for checked, batches := 0, 0; batches < maxBatches; {
		f.Report = inspect(f.Spec)
		checked += len(f.Spec.Text)
		inBatches := checked > carefulBytes
		if inBatches {
			batches++
		}
		if changed, err := f.round(inBatches); err != nil || !changed {
			return f.Repair, err
		}
	}
	return Repair{}, fmt.Errorf("the spec still has fixes after the limit of %d rounds", maxBatches)
}

// round applies the first fix that works and, in a batch, others like it.
func (f *fixer) round(inBatch bool) (changed bool, err error) {
	for i, diagnostic := range f.Report.Diagnostics {
		if !f.wants(diagnostic) {
			continue
		}
		if inBatch {
			if changed, err := f.apply(f.independent(f.Report.Diagnostics[i:])...); changed || err != nil {
				return changed, err
			}
		}
		if changed, err := f.apply(diagnostic); changed || err != nil {
			return changed, err
		}
		f.refused[digestOf(diagnostic.Fix.Patch)] = true
	}
	return false, nil
}

func (f *fixer) wants(d check.Diagnostic) bool {
	return d.Fix != nil && (f.all || !d.Fix.Review) && (len(f.refused) == 0 || !f.refused[digestOf(d.Fix.Patch)])
}

func digestOf(patch []jsondoc.Op) digest {
	text, _ := json.Marshal(patch) // a patch that does not marshal does not apply either
	return sha256.Sum256(text)
}

func (f *fixer) independent(diagnostics []check.Diagnostic) (batch []check.Diagnostic) {
	taken := footprint{}
	for _, d := range diagnostics {
		if d.Rule == diagnostics[0].Rule && f.wants(d) && taken.claim(d.Fix.Patch) {
			batch = append(batch, d)
		}
	}
	return batch
}

func (f *fixer) apply(diagnostics ...check.Diagnostic) (changed bool, err error) {
	fixed, err := f.Spec.Apply(joined(diagnostics))
	if refusal, ok := errors.AsType[*jsondoc.PatchError](err); ok && refusal.Limit {
		return false, err
	}
	if fixed == nil {
		return false, nil
	}
	text := sha256.Sum256([]byte(fixed.Text))
	if f.texts[text] {
		return false, nil
	}
	f.texts[text], f.Spec, f.Fixed = true, fixed, append(f.Fixed, diagnostics...)
	return true, nil
}
