package contest_test

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/testenv"
)

const nginxConfig = `daemon off; master_process off; pid nginx.pid; events {}
http {
	access_log off; client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
	map $http_upgrade $connection_upgrade { default upgrade; '' close; }
	server {
		listen %s ssl; ssl_certificate key.pem; ssl_certificate_key key.pem;
		location /class/arena/ {
			proxy_pass %s/;
			proxy_http_version 1.1;
			proxy_set_header Host $http_host;
			proxy_set_header Upgrade $http_upgrade;
			proxy_set_header Connection $connection_upgrade;
		}
	}
}`

// startNginx serves a backend over HTTPS under a path, and returns that address.
func startNginx(t testing.TB, backend string) string {
	program, dir := testenv.Program(t, "nginx"), t.TempDir()
	// This lends its certificate, and finds a free port.
	lender := httptest.NewTLSServer(nil)
	certificate, address := lender.TLS.Certificates[0], lender.Listener.Addr().String()
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	keys := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	err = errors.Join(err, os.WriteFile(filepath.Join(dir, "key.pem"), keys, 0o600),
		os.WriteFile(filepath.Join(dir, "nginx.conf"), fmt.Appendf(nil, nginxConfig, address, backend), 0o600))
	nginx := exec.Command(program, "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	nginx.Stderr = t.Output()
	lender.Close()
	if err := errors.Join(err, nginx.Start()); err != nil {
		t.Fatal(err)
	}
	// It outlasts the tabs that are opened later, which may be polling.
	t.Cleanup(func() {
		_ = nginx.Process.Kill()
		_ = nginx.Wait()
	})
	testenv.Await(t, "nginx", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return "https://" + address + "/class/arena/"
}

// withLatency holds back the answer to a form, once it has been acted on.
func withLatency(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			next.ServeHTTP(w, r)
			return
		}
		held := httptest.NewRecorder()
		next.ServeHTTP(held, r)
		time.Sleep(250 * time.Millisecond)
		for name, values := range held.Header() {
			w.Header()[name] = values
		}
		w.WriteHeader(held.Code)
		_, _ = held.Body.WriteTo(w)
	})
}
