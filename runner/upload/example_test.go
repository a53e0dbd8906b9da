package upload_test

import (
	"context"
	"fmt"
	"os"

	"github.com/botarena/botarena/runner/upload"
)

func ExampleStore_Add() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	store, err := upload.Open(dir, upload.Config{Limits: upload.Limits{UploadMiB: 1}}, nil)
	if err != nil {
		panic(err)
	}
	defer store.Close()

	// An upload that is taken gets a Hash, with which Load gives its players.
	verdict, err := store.Add(context.Background(), upload.Upload{Name: "bot.py", Data: make([]byte, 2<<20)})
	fmt.Println(verdict.Refusal, err)
	// Output: the upload is larger than 1 MiB <nil>
}
