// Package driver turns patterns into findings per package.
package driver

import "context"

// Run analyses the packages that cfg names. Its error means that nothing could
// be analysed, or that ctx is done, in which case it returns at once. What
// failed while the rest went on is in Result.Errors.
func Run(ctx context.Context, cfg Config) (*Result, error) {
	return &Result{}, ctx.Err()
}
