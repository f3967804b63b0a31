option: dolly
