"""An endpoint on loopback that adds each request to a file, as a line of JSON.

    receiver.py PORT FILE
"""
import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        with open(sys.argv[2], "a") as log:
            print(json.dumps({"path": self.path, "authorization": self.headers["Authorization"], "body": body}),
                  file=log)
        self.send_response(204)
        self.end_headers()


if __name__ == "__main__":
    with HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler) as server:
        open(sys.argv[2], "w").close()
        server.serve_forever()
