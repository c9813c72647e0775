//! The system's limit on open files.

/// Makes room for this many sockets, as far as the system allows. Many allow only 1,024 files unless asked.
pub fn raise_file_limit(sockets: u64) {
    const OTHER_FILES: u64 = 64;
    match rlimit::increase_nofile_limit(u64::MAX) {
        Ok(limit) if limit >= sockets + OTHER_FILES => {}
        Ok(limit) => tracing::warn!("the system allows {limit} open files, too few for {sockets} connections"),
        Err(error) => tracing::warn!("cannot raise the limit on open files: {error}"),
    }
}
