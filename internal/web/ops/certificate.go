package ops

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"sync"
	"time"
)

// rereadEvery is how long a renewed certificate may go unnoticed.
const rereadEvery = time.Minute

// TLS returns a config that serves a certificate from PEM files, and follows their renewal.
func TLS(certificateFile, keyFile string, log *slog.Logger) (*tls.Config, error) {
	current, err := tls.LoadX509KeyPair(certificateFile, keyFile)
	if err != nil {
		return nil, fmt.Errorf("cannot use the certificate: %w; give PEM files of the chain and its key", err)
	}
	var mutex sync.Mutex
	read := time.Now()
	return &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		mutex.Lock()
		defer mutex.Unlock()
		if time.Since(read) > rereadEvery {
			read = time.Now()
			if renewed, err := tls.LoadX509KeyPair(certificateFile, keyFile); err != nil {
				log.Warn("keeping the old certificate", "error", err)
			} else {
				current = renewed
			}
		}
		return new(current), nil
	}}, nil
}
