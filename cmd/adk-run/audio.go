package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/live"
)

func audioFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "audio-in", Usage: "hear the caller in `FILE`, or - for stdin: mono 16-bit PCM at 16 kHz, raw or WAV"},
		&cli.StringFlag{Name: "audio-out", Usage: "speak into `FILE`: mono 16-bit PCM at 24 kHz, as WAV if it ends in .wav; - is stdout, and moves events to stderr"},
	}
}

// encodedNames are of sound that is not PCM, even where its first bytes do not show that.
var encodedNames = strings.Fields(".mp3 .aac .m4a .mp4 .ogg .opus .webm .flac .aiff .gsm .ul .ulaw .al .alaw")

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func checkAudioFlags(run *filter.Run, agent *live.Agent, specPath string) error {
	in, out := run.String("audio-in"), run.String("audio-out")
	switch {
	case in+out != "" && !agent.Hears():
		return filter.Usagef("the model '%s' has no sound, so it takes neither --audio-in nor --audio-out", live.StreamModel)
	case out != "" && !agent.Speaks():
		return filter.Usagef(`--audio-out needs a spec with "modality": "audio"`)
	case in == filter.Stdin && term.IsTerminal(int(os.Stdin.Fd())), out == "-" && term.IsTerminal(int(os.Stdout.Fd())):
		return filter.Usagef("a terminal carries no sound: use a pipe, as scripts/talk does")
	case slices.Contains(encodedNames, extension(in)):
		return filter.Problemf("%s is not PCM, and %w; pipe it through: ffmpeg -i FILE -ac 1 -ar 16000 -f wav -", in, live.ErrAudioFormat)
	case slices.Contains(encodedNames, extension(out)):
		return filter.Usagef("--audio-out writes WAV or raw PCM, so name it .wav or .pcm")
	}
	return cmp.Or(
		checkOverwrite(run, "audio-out", specPath, in, run.String("memory"), run.String("journal")),
		checkOverwrite(run, "journal", in, run.String("memory")))
}

func checkOverwrite(run *filter.Run, flag string, others ...string) error {
	written, err := os.Stat(run.String(flag))
	for _, path := range others {
		if other, _ := os.Stat(path); err == nil && written.Mode().IsRegular() && os.SameFile(written, other) {
			return filter.Usagef("--%s would overwrite %s", flag, path)
		}
	}
	return nil
}

// runWithAudio holds the call, with the sound of --audio-in and --audio-out if they are given.
func runWithAudio(ctx context.Context, run *filter.Run, agent *live.Agent, options live.CallOptions) (err error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	inputs, err := mergeInputs(ctx, run, fail)
	if err != nil {
		return err
	}
	if path := run.String("audio-out"); path != "" {
		speaker, finish, failure := openSpeaker(run, path)
		if failure != nil {
			return failure
		}
		defer func() {
			if failure := finish(); err == nil {
				err = failure
			}
		}()
		show := options.OnEvent
		options.OnEvent = func(event live.Event) {
			if err := speaker.Play(event); err != nil {
				fail(fmt.Errorf("--audio-out: %w", err))
			}
			if event.Type != live.EventAudio {
				show(event)
			}
		}
	}
	return agent.Run(ctx, inputs, options)
}

// mergeInputs ends when the sound and the events both have, except that nobody waits for a terminal.
func mergeInputs(ctx context.Context, run *filter.Run, fail func(error)) (<-chan live.Input, error) {
	path := run.String("audio-in")
	if path == "" {
		return readInputs(run, isChat(run)), nil
	}
	microphone := sync.OnceValues(func() (*live.Microphone, error) { return openMicrophone(path) })
	// A file is judged before the call begins. A pipe may stay empty until the agent has spoken.
	if info, err := os.Stat(path); path != filter.Stdin && (err != nil || info.Mode().IsRegular()) {
		if _, err := microphone(); err != nil {
			return nil, err
		}
	}
	inputs, soundEnded := make(chan live.Input), make(chan struct{})
	var feeding sync.WaitGroup
	if path != filter.Stdin {
		var stop <-chan struct{}
		if term.IsTerminal(int(os.Stdin.Fd())) {
			stop = soundEnded
		}
		feeding.Go(func() { forward(readInputs(run, isChat(run)), inputs, stop) })
	}
	go func() {
		sound, err := microphone()
		if err == nil {
			err = sound.Feed(ctx, inputs)
		}
		if err != nil {
			fail(err)
		}
		close(soundEnded)
		feeding.Wait()
		close(inputs)
	}()
	return inputs, nil
}

// openMicrophone leaves its file open until the process ends.
func openMicrophone(path string) (microphone *live.Microphone, err error) {
	file := os.Stdin
	if path != filter.Stdin {
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
	}
	if microphone, err = live.NewMicrophone(file); errors.Is(err, live.ErrAudioFormat) {
		return nil, filter.Problemf("%s: %w", path, err)
	}
	return microphone, err
}

func forward(from <-chan live.Input, to chan<- live.Input, stop <-chan struct{}) {
	for {
		select {
		case in, more := <-from:
			if !more {
				return
			}
			to <- in
		case <-stop:
			return
		}
	}
}

func openSpeaker(run *filter.Run, path string) (speaker *live.Speaker, finish func() error, err error) {
	if path == "-" {
		run.PrintToStderr()
		speaker = live.NewSpeaker(os.Stdout)
		return speaker, speaker.Close, nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, nil, err
	}
	if extension(path) != ".wav" {
		speaker = live.NewSpeaker(file)
	} else if speaker, err = live.NewWAVSpeaker(file); err != nil {
		file.Close()
		return nil, nil, err
	}
	return speaker, func() error { return errors.Join(speaker.Close(), file.Close()) }, nil
}
