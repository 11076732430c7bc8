package bad

import (
	"context"

	"example.com/fixtures/unsafewrite/update-no-retry/imported-timer-repeats-first-run/bad/publisher"
)

func Start(ctx context.Context, p *publisher.Publisher) {
	go func() {
		p.Run(ctx) // want update-no-retry
	}()
}
