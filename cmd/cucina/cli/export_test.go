package cli

// NewRootCommand lets tests walk the commands and their flags.
var NewRootCommand = newRootCommand
