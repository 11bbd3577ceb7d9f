import { fromEvent } from "file-selector";
import { useEffect, useState } from "preact/hooks";
import { FileButton } from "../shared/controls.js";
import { previewFiles } from "../state/opening.js";
import { LibraryList } from "./library-list.js";

/** The buttons, and the whole window as a place to drop files and folders. */
export function OpenFiles() {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const controller = new AbortController();
    const listen = (name: "dragover" | "dragleave" | "drop", handle?: (event: DragEvent) => void) =>
      addEventListener(
        name,
        (event) => {
          if (!event.dataTransfer?.types.includes("Files")) return;
          event.preventDefault();
          setOver(name === "dragover");
          handle?.(event);
        },
        controller,
      );
    listen("dragover");
    listen("dragleave");
    listen(
      "drop",
      (event) =>
        void fromEvent(event).then((files) =>
          previewFiles(files.filter((file) => file instanceof File)),
        ),
    );
    return () => controller.abort();
  }, []);
  return (
    <div class="row">
      <FileButton primary onFiles={previewFiles}>
        Open your files
      </FileButton>
      <FileButton folder onFiles={previewFiles}>
        Open a folder
      </FileButton>
      <LibraryList />
      <span class="quiet hint">or drop a Zotero export, bookmarks, CSV, notes…</span>
      {isOver && <div class="drop">Drop to open. The files stay on this device.</div>}
    </div>
  );
}
