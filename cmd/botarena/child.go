package main

func childEntry() {}
