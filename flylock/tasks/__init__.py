"""The closed loop's tasks, and the calibrated fly that performs them."""
