//! Sessions, the catalog and commands.
