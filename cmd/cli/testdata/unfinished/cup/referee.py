import time
time.sleep(0.05)
print(1, 2, sep="\n")
