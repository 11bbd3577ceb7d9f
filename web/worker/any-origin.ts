// Bundlers find a worker's script by the literal `new Worker(new URL(…))`, and rewrite its address.
// Only the constructor ever sees the result, so a stand-in for it deals with that address.

const loaders = new Map<string, string>();

/** A worker cannot start from another origin, but it can start from a script that loads from one. */
function startingAddress(script: URL, type: WorkerType | undefined): string {
  if (!script.protocol.startsWith("http") || script.origin === self.origin) return script.href;
  const quoted = JSON.stringify(script);
  const source = type === "module" ? `import ${quoted};` : `importScripts(${quoted});`;
  // A page with no origin, such as a sandboxed frame or a local file, cannot read its own blobs.
  if (self.origin === "null") return `data:text/javascript,${encodeURIComponent(source)}`;
  const loader =
    loaders.get(source) ?? URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  loaders.set(source, loader);
  return loader;
}

function refusalOf(script: URL, address: string): string {
  const fromElsewhere = address !== script.href;
  return (
    `The browser refused ${script.href} or a file that it imports. Serve them as JavaScript, ` +
    (fromElsewhere
      ? "with Access-Control-Allow-Origin and Cross-Origin-Resource-Policy: cross-origin. " +
        `A CSP must allow blob: and ${script.origin} in worker-src.`
      : "and if the page has a Cross-Origin-Embedder-Policy header, with that header too. " +
        "A CSP must allow 'self' in worker-src.")
  );
}

/** A `Worker` that starts from any origin, and says which script failed and how to mend that. */
export function workerOfAnyOrigin(onError: (cause: string) => void): typeof Worker {
  return class extends Worker {
    constructor(url: string | URL, options?: WorkerOptions) {
      const script = new URL(url, location.href);
      const address = startingAddress(script, options?.type);
      super(address, options);
      this.addEventListener("error", (event) => {
        event.preventDefault();
        event.stopImmediatePropagation();
        onError(event.message ? `${script.href}: ${event.message}` : refusalOf(script, address));
      });
    }
  };
}
