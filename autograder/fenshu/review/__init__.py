"""`fenshu review`: a local page on which staff read submissions and mark them."""
