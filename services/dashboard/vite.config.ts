import { defineConfig } from 'vite';

export default defineConfig({
  build: {
    // The content security policy allows no `data:` URL.
    assetsInlineLimit: 0,
    license: { fileName: 'licenses.md' },
    chunkSizeWarningLimit: 700,
    // The libraries' "use client" marks mean nothing without server rendering.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  server: { proxy: { '/api': process.env.HOOKLINE_URL || 'http://127.0.0.1:8420' } },
});
