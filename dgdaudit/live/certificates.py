"""A certificate authority that lasts for one run."""

import base64
from pathlib import Path

import trustme


class Authority:
    def __init__(self, folder: Path) -> None:
        self._ca = trustme.CA()
        self._ca.cert_pem.write_to_path(folder / "ca.crt")
        self.bundle = base64.b64encode(self._ca.cert_pem.bytes()).decode()
        """Its certificate, as Secrets and webhook registrations hold it."""

    def issue(self, folder: Path, *hosts: str) -> None:
        _write(self._ca.issue_cert(*hosts), folder)

    def issue_client(self, folder: Path, user: str, group: str) -> None:
        _write(self._ca.issue_cert("localhost", common_name=user, organization_name=group), folder)


def _write(issued: trustme.LeafCert, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    issued.cert_chain_pems[0].write_to_path(folder / "tls.crt")
    issued.private_key_pem.write_to_path(folder / "tls.key")
