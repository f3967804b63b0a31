option: fixed
