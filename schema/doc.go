// Package schema is a folder of .proto files and JSON Schemas: for the bot protocol, the
// room protocol, and each game's view and action. Its tests hold them to the Go types, from
// which they are made:
//
//	go generate ./schema
package schema

//go:generate go test -run TestFilesFollowTheGoTypes -update
