package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/conflictlint/conflictlint/internal/driver"
	"github.com/conflictlint/conflictlint/internal/report"
)

// progressTick is also how long a run lasts before it shows progress.
const progressTick = 500 * time.Millisecond

// stream is stdout or stderr.
type stream struct {
	io.Writer
	terminal bool
	escapes  bool // it obeys escape sequences
}

func newStream(file *os.File) stream {
	s := stream{Writer: file, terminal: term.IsTerminal(int(file.Fd()))}
	s.escapes = s.terminal && os.Getenv("TERM") != "dumb" && enableEscapes(file)
	return s
}

func (s stream) color() bool { return s.escapes && os.Getenv("NO_COLOR") == "" }

// console shares stderr between messages and the progress line.
type console struct {
	stream

	mu       sync.Mutex
	progress driver.Progress
	drawn    bool
}

// say prints messages, which may have several lines and quote the user's code.
func (c *console) say(messages ...string) {
	var out strings.Builder
	for _, message := range messages {
		for i, line := range strings.Split(strings.TrimRight(message, "\n"), "\n") {
			// CI runners obey lines that start with "::".
			continues := strings.HasPrefix(line, "\t") || strings.HasPrefix(line, " ")
			if i == 0 || !continues || strings.HasPrefix(strings.TrimSpace(line), "::") {
				out.WriteString("conflictlint: ")
			}
			out.WriteString(report.Plain(line) + "\n")
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.draw("")
	fmt.Fprint(c.stream, out.String())
}

func (c *console) setProgress(progress driver.Progress) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.progress = progress
}

// showProgress keeps one line of a terminal up to date until stop is called.
func (c *console) showProgress() (stop func()) {
	if !c.escapes {
		return func() {}
	}
	start, ticker, stopped := time.Now(), time.NewTicker(progressTick), make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for running := true; running; {
			select {
			case <-ticker.C:
			case <-stopped:
				running = false
			}
			c.mu.Lock()
			if running {
				c.draw(progressLine(c.progress, time.Since(start)))
			} else {
				c.draw("")
			}
			c.mu.Unlock()
		}
	})
	return func() {
		ticker.Stop()
		close(stopped)
		drawing.Wait()
	}
}

func (c *console) draw(line string) {
	if c.drawn || line != "" {
		fmt.Fprint(c.stream, "\r\x1b[K"+line)
	}
	c.drawn = line != ""
}

func progressLine(progress driver.Progress, elapsed time.Duration) string {
	stage := progress.Stage
	if stage == "" {
		stage = "listing"
	}
	if progress.Total > 0 {
		stage += fmt.Sprintf(" %d/%d", progress.Done, progress.Total)
	}
	return fmt.Sprintf("conflictlint: %s packages, %ds", stage, elapsed/time.Second)
}
