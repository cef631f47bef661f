"""The web app: pages rendered on the server, as a thin layer over the jobs service."""
