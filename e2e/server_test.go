package e2e

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	kubernetesRelease = "1.34"
	setupEnvtest      = "sigs.k8s.io/controller-runtime/tools/setup-envtest@release-0.22"
)

var (
	server *rest.Config
	direct client.Client // for set-up, rivals and checks: no fault reaches it
)

func TestMain(m *testing.M) {
	if err := withServer(m); err != nil {
		log.Fatal(err)
	}
}

func withServer(m *testing.M) (err error) {
	assets, err := findAssets()
	if err != nil {
		return err
	}
	ctrllog.SetLogger(logr.Discard())
	env := &envtest.Environment{
		BinaryAssetsDirectory:    assets,
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: 3 * time.Minute,
		ControlPlaneStopTimeout:  time.Minute,
	}
	env.ControlPlane.GetAPIServer().Configure().Set("bind-address", "127.0.0.1").Set("advertise-address", "127.0.0.1")
	if server, err = env.Start(); err != nil {
		return fmt.Errorf("starting kube-apiserver and etcd from %s: %w", assets, err)
	}
	defer func() { err = errors.Join(err, env.Stop()) }()
	// The servers have process groups of their own, which an interrupt does not reach.
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-interrupted
		log.Fatal(errors.Join(errors.New("interrupted"), env.Stop()))
	}()
	if direct, err = client.New(server, client.Options{}); err != nil {
		return err
	}
	m.Run()
	return nil
}

// findAssets returns the folder with kube-apiserver and etcd, and installs them if need be.
func findAssets() (string, error) {
	if dir := os.Getenv("KUBEBUILDER_ASSETS"); dir != "" {
		return dir, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	home := filepath.Join(cache, "conflictlint-e2e")
	prefix := filepath.Join(home, "conda")
	bin := filepath.Join(prefix, "bin")
	_, noServer := os.Stat(filepath.Join(bin, "kube-apiserver"))
	_, noEtcd := os.Stat(filepath.Join(bin, "etcd"))
	if noServer == nil && noEtcd == nil {
		return bin, nil
	}
	if _, err := exec.LookPath("micromamba"); err == nil {
		_, err := install("micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", "kubernetes-server="+kubernetesRelease, "etcd")
		return bin, err
	}
	return install("go", "run", setupEnvtest, "use", kubernetesRelease+".x", "--bin-dir", home, "-p", "path")
}

func install(name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("installing kube-apiserver and etcd with `%s` (or set KUBEBUILDER_ASSETS to a folder that has them): %w", cmd, err)
	}
	return strings.TrimSpace(string(out)), nil
}
