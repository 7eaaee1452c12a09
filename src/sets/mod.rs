//! Sets: what a table's columns hold.
