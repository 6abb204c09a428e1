import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  base: "/studio/",
  plugins: [react()],
  // The server compares Origin with Host, so the proxy must leave both alone.
  server: { proxy: { "^/(studio/)?api/": { target: "http://127.0.0.1:25125", changeOrigin: false, ws: true } } },
  build: {
    license: { fileName: "assets/licenses.md" },
    chunkSizeWarningLimit: 1000,
    // The build is committed. Fixed names, and libraries apart from our own code, keep its diffs small.
    rolldownOptions: {
      output: {
        entryFileNames: "assets/studio.js",
        chunkFileNames: "assets/[name].js",
        assetFileNames: "assets/[name][extname]",
        codeSplitting: { groups: [{ name: "libraries", test: /node_modules/ }] },
      },
    },
  },
  test: { include: ["src/**/*.test.ts"] },
});
