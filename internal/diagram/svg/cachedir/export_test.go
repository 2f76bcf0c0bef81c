package cachedir

var EntriesIn, IsWhole = entriesIn, isWhole
