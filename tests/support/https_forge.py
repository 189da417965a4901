"""Serves a directory of repositories over https on the loopback address while a command runs.

usage: https_forge.py DIRECTORY SHELL_COMMAND     ($FORGE is set to the host and port)
"""

import os
import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ForgeHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def read_body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def do_GET(self):
        path, _, query = self.path.partition("?")
        variables = {
            "GIT_PROJECT_ROOT": os.path.abspath(sys.argv[1]),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        response = subprocess.run(
            ["git", "http-backend"],
            input=self.read_body(),
            env=os.environ | variables,
            stdout=subprocess.PIPE,
        ).stdout
        headers, _, content = response.partition(b"\r\n\r\n")
        self.wfile.write(
            b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n%b\r\n\r\n" % (len(content), headers)
        )
        self.wfile.write(content)

    do_POST = do_GET


subprocess.run(
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    " -addext subjectAltName=DNS:localhost -keyout key.pem -out certificate.pem",
    shell=True,
    check=True,
    capture_output=True,
)
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain("certificate.pem", "key.pem")
server = ThreadingHTTPServer(("127.0.0.1", 0), ForgeHandler)
server.socket = context.wrap_socket(server.socket, server_side=True)
threading.Thread(target=server.serve_forever, daemon=True).start()
variables = {
    "FORGE": f"localhost:{server.server_port}",
    "SSL_CERT_FILE": os.path.abspath("certificate.pem"),
    "no_proxy": "localhost",
}
sys.exit(subprocess.run(sys.argv[2], shell=True, env=os.environ | variables).returncode)
