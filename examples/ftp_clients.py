"""Makes 300 visits to an FTP server on this machine, so that it has something to log.

Usage: ftp_clients.py PORT SHARE, where SHARE of the visits first try a wrong password.
"""

import contextlib
import ftplib
import io
import random
import sys
from concurrent.futures import ThreadPoolExecutor

VISITS = 300
AT_ONCE = 16


def visit(number: int, port: int, careless_share: float) -> None:
    """Logs in, and uploads a file. It may then download the file, and delete it."""
    rng = random.Random(number)
    with ftplib.FTP() as server:
        server.connect("127.0.0.1", port)
        if rng.random() < careless_share:
            with contextlib.suppress(ftplib.error_perm):
                server.login("demo", "wrong")
        server.login("demo", "demo")
        name = f"report-{number}.txt"
        server.storbinary(f"STOR {name}", io.BytesIO(bytes(rng.randrange(10_000))))
        if rng.random() < 0.5:
            server.retrbinary(f"RETR {name}", len)
        if rng.random() < 0.7:
            server.delete(name)


if __name__ == "__main__":
    port, share = int(sys.argv[1]), float(sys.argv[2])
    with ThreadPoolExecutor(AT_ONCE) as pool:
        list(pool.map(lambda number: visit(number, port, share), range(VISITS)))
