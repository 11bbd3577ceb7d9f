/** A file that has not been read yet. */
export interface InputFile {
  /** Its path within the folder or archive. */
  path: string;
  /** Its whole path, if it is on a disk. */
  origin?: string;
  size: number;
  /** Absent for what is only listed, such as a hidden folder or a broken link. */
  read?: () => Promise<Uint8Array>;
}

/** Hidden files, and the folders that tools leave beside people's own. */
export function isHidden(name: string): boolean {
  return /^(\.[^.]|(__MACOSX|node_modules)$)/.test(name);
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
