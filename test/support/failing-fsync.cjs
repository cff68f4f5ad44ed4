// Preloaded into a server to make fsync fail. FSYNC_FAULT is `windows`, or a file whose presence breaks the disk.
const fs = require('node:fs');

const { FSYNC_FAULT } = process.env;
const { openSync, fsyncSync } = fs;
const readOnly = new Set();

fs.openSync = (path, flags = 'r', mode) => {
  const fd = openSync(path, flags, mode);
  const writes = typeof flags === 'number' ? flags & (fs.constants.O_WRONLY | fs.constants.O_RDWR) : flags !== 'r';
  if (writes) readOnly.delete(fd);
  else readOnly.add(fd);
  return fd;
};

function fail(code) {
  fs.writeSync(2, `injected ${code}\n`);
  throw Object.assign(new Error(`${code}: fsync`), { code, syscall: 'fsync' });
}

fs.fsyncSync = (fd) => {
  // Windows flushes only what is open for writing, which a directory never is.
  if (FSYNC_FAULT === 'windows' ? readOnly.has(fd) : fs.existsSync(FSYNC_FAULT))
    fail(FSYNC_FAULT === 'windows' ? 'EPERM' : 'EIO');
  fsyncSync(fd);
};
