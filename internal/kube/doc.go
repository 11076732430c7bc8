// Package kube holds what conflictlint knows about Kubernetes and the libraries
// around it, as tables with no flow logic.
//
// Libraries are known by import path and signature and are never imported, so
// one table serves old, new and vendored releases. Teaching the analysis a new
// library should take one entry here.
package kube
